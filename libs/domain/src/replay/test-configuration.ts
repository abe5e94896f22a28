/** Each pattern matches a file or folder at any depth. Manifests and lockfiles are not listed here. */
const NAMES = [
  // JavaScript and TypeScript
  /(jest|vitest|vite|karma|playwright|cypress|ava|babel|web-test-runner)[.-]([\w-]+\.)*(conf|config|setup|workspace|projects|preset)(\.[\w-]+)+/,
  /\.(mocharc|babelrc|swcrc|nycrc|c8rc|taprc)(\.\w+)?|(jasmine|node\.config|nx|project|turbo|deno)\.jsonc?|bunfig\.toml/,
  /[jt]sconfig([.-][\w.-]+)?\.json|setup-?tests\.\w+|test-setup\.\w+|\.env(\.test)?(\.local)?/,
  // Python, which also imports a module from the repository in place of the runner
  /\.?pytest\.(ini|toml)|\.coveragerc|(noxfile|manage|runtests|(site|user)customize)\.py/,
  /(_?pytest|unittest|pluggy)(\.py)?|[^/]+\.(pth|pyc|egg-info|dist-info)/,
  // Others
  /(GNU)?makefile|justfile|taskfile\.ya?ml|rakefile|\.rspec|phpunit\.xml(\.dist)?/,
  /nextest\.toml|junit-platform\.properties|testng\.xml|CTestConfig\.cmake/,
  // Set-up installs the runner in these, and a commit can replace it.
  /node_modules|\.venv|__pycache__/,
];
const CONFIGURATION = new RegExp(`(^|/)(${NAMES.map(({ source }) => source).join('|')})(/|$)`, 'i');

/** Says whether a file decides which tests run, or how, by the conventions of the common runners. */
export function isTestConfiguration(path: string): boolean {
  return CONFIGURATION.test(path);
}

/** Lists the words of shell commands as paths, since any may be the script that runs the tests. */
export function pathsNamedIn(commands: string[]): Set<string> {
  const words = commands.flatMap((command) => command.split(/[\s'";&|()=<>@]+/));
  return new Set(words.map((word) => word.replace(/^\.\//, '')));
}

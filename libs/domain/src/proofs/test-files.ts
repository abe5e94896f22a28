const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|testdata|fixtures|__(tests|mocks|snapshots|fixtures)__)\//i;
const TEST_NAMES = [
  /[._-](test|spec|cy)(-d)?\.\w+$/,
  /(^|\/)(test_[^/]*|tests?)\.\w+$/,
  /[a-z\d](Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|php|swift)$/,
];
const SUPPORT_NAMES = /(^|\/)conftest\.\w+$|[._-](test|spec|cy)(-d)?\.\w+\.snap$/;

/** Says whether a path is a test or a test's data, by the conventions of the common languages. */
export function isTestFile(path: string): boolean {
  return TEST_FOLDER.test(path) || SUPPORT_NAMES.test(path) || isNamedAsTest(path);
}

/** Says whether a file's own name marks it as a test that a runner can be given. */
export function isNamedAsTest(path: string): boolean {
  return TEST_NAMES.some((pattern) => pattern.test(path));
}

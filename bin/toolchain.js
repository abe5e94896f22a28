// Runs a development tool on the right Node, once the checkout is installed and built.
import { launch } from './launcher/launch.js';

const [tool, ...args] = process.argv.slice(2);
await launch(tool, args, { tethered: false });

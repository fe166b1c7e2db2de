/** Builds dist/lspz for this machine, and the library for Node. `bun run build` finds this file by its name. */
import { bundleLibrary, compileLspz } from "./scripts/compile.ts";

await compileLspz("dist/lspz");
await bundleLibrary();

/** The uses of a TypeScript or JavaScript name that the server does not know. */
import { basename } from "node:path";
import { htmlParts } from "../parsing/html.ts";
import type { Node } from "../parsing/parsers.ts";
import type { Word } from "../syntax.ts";
import {
  aroundWord,
  closest,
  isField,
  isWholeString,
  probeAt,
  type Reading,
  type UseContext,
  type UseRules,
} from "../uses.ts";
import { COMPONENT_FILE } from "./component-files.ts";
import { grammarOf } from "./regions.ts";
import { readTemplate } from "./templates.ts";

const TAKES_TITLE = /^(?:[fx]?(?:describe|it|test)|suite|context|bench|Deno\.test|t\.(?:test|step))\b/;
const TAKES_FACTORY = /\.(?:mock|doMock|unstable_mockModule|module)$/;
/** Decorators that are known to make nothing of a member's name, or whose uses of it are found. Any other may. */
const HARMLESS_DECORATOR =
  /^@(?:Input|Output|(?:View|Content)Child(?:ren)?|HostListener|Inject\w*|Optional|Self|SkipSelf|Get|Post|Put|Patch|Delete|HttpCode|UseGuards|UseInterceptors|Api\w*(?:Response|Operation|Auth|Param)|override)\b/;
/** The language, the platform or a framework calls these on any object that has them. */
const SPECIAL_MEMBER =
  /^(?:toString|toJSON|valueOf|then|handleEvent|(?:dis)?connectedCallback|attributeChangedCallback|observedAttributes|ng(?:On|After|Do)[A-Z]\w+|component(?:Did|Will)[A-Z]\w+|shouldComponentUpdate|getDerivedState\w+|defaultProps|displayName|on(?:Module|Application)[A-Z]\w+)$/;
/** A framework imports these files itself, and takes their exports by name. */
const FRAMEWORK_FILE =
  /^(?:\+.*|route|page|layout|template|middleware|proxy|instrumentation|root|hooks(?:\.\w+)?|.*\.stories|.*\.config)\.\w+$/;
const FRAMEWORK_EXPORT =
  /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|get(?:ServerSide|Static)(?:Props|Paths)|generate(?:Metadata|StaticParams)|(?:client)?(?:[lL]oader|[aA]ction)|onRequest\w*)$/;
const KEYS = ["shorthand_property_identifier", "shorthand_property_identifier_pattern"];

function calleeAround(node: Node | undefined): string {
  return node?.parent?.type === "arguments" ? (node.parent.parent?.childForFieldName("function")?.text ?? "") : "";
}

/** A page's own scripts and handlers can call what a script that it loads declares. */
function readPage(word: Word, context: UseContext): Reading | undefined {
  const text = context.text(word.path);
  if (!text.includes(basename(context.declared.path).replace(/\.\w+$/, "."))) return undefined;
  const part = htmlParts(text).find(({ start, end }) => start <= word.offset && word.offset < end);
  return part?.kind === "script" || part?.name?.startsWith("on") ? "doubt" : undefined;
}

function readText(word: Word, context: UseContext): Reading | undefined {
  if (context.isLocal || context.regionAt(word)?.kind === "comment") return "prose";
  if (word.path.endsWith(".mdx") && /^import\b|<$/.test(aroundWord(word, context)[0])) return "doubt";
  const inTemplate = readTemplate(word, context);
  if (inTemplate) return inTemplate;
  if (/\.html?$/.test(word.path)) return readPage(word, context);
  const string = closest(context.nodeAt(word), "string", "template_string");
  if (!string) return undefined;
  const callee = calleeAround(string);
  const isFirst = string.parent?.firstNamedChild?.id === string.id;
  if (
    isField(string, "source", "import_statement", "export_statement") ||
    (isFirst && (TAKES_TITLE.test(callee) || /^(?:require|import)$/.test(callee)))
  )
    return "prose";
  if (context.isMember && closest(string, "pair")?.parent?.parent?.childForFieldName("key")?.text === "host")
    return "doubt";
  if (!isWholeString(word, context)) return undefined;
  // A member is often reached by a key that is kept in a variable, a class by its `name`, and other exports hardly ever.
  const mayBeKey =
    context.isMember ||
    context.isClass ||
    ["arguments", "subscript_expression", "binary_expression"].includes(string.parent?.type ?? "");
  return mayBeKey ? { probes: [probeAt(word)] } : "prose";
}

/** Whether the node's file is an ES module with no export. */
function exportsNothing(node: Node | undefined): boolean {
  const kinds = new Set(closest(node, "program")?.namedChildren.map(({ type }) => type));
  return kinds.has("import_statement") && !kinds.has("export_statement");
}

function readCode(word: Word, context: UseContext, isOwnDefinition: boolean): Reading | undefined {
  const node = context.nodeAt(word);
  if (!node) return undefined;
  if (context.isLocal) return node.type === "property_identifier" ? "other" : undefined;
  const isKey =
    KEYS.includes(node.type) ||
    (node.type === "property_identifier" &&
      (node.parent?.parent?.type === "object" || node.parent?.type === "jsx_attribute"));
  if (!isOwnDefinition || !isKey) return undefined;
  // No value can pass between two files that nothing can be imported from, such as two tests.
  const isElsewhere = word.path !== context.declared.path;
  if (isElsewhere && exportsNothing(node) && exportsNothing(context.nodeAt(context.declared))) return "other";
  // No type gives this key a declaration, so nothing shows what it is a key of: a mapped type, `any` or a test's expectation.
  if (context.isMember || node.type === "shorthand_property_identifier_pattern") return "doubt";
  return TAKES_FACTORY.test(calleeAround(closest(node, "arrow_function", "function_expression"))) ? "doubt" : undefined;
}

function decoratorsOf(member: Node): string[] {
  const decorators = member.namedChildren.filter(({ type }) => type === "decorator");
  for (let node = member.previousNamedSibling; node?.type === "decorator"; node = node.previousNamedSibling)
    decorators.push(node);
  return decorators.map(({ text }) => text);
}

function whyNameMatters(newName: string, context: UseContext): string | undefined {
  const { name, declared, isMember, isLocal } = context;
  const node = context.nodeAt(declared);
  if (!node?.parent) return undefined;
  if (isLocal) return undefined;
  if (!isMember) {
    const isExported =
      node.parent.parent?.type === "export_statement" || node.parent.parent?.parent?.type === "export_statement";
    const isDefault = closest(node, "export_statement")?.children.some(({ type }) => type === "default");
    const isRead =
      FRAMEWORK_FILE.test(basename(declared.path)) || [name, newName].some((word) => FRAMEWORK_EXPORT.test(word));
    // What the workspace itself imports is there for that.
    const isImported = context.placesOf(name).some((word) => word.path !== declared.path && context.isOurs(word));
    return isExported && !isDefault && isRead && !isImported
      ? "a framework may take this export by its name"
      : undefined;
  }
  const special = [name, newName].find((word) => SPECIAL_MEMBER.test(word));
  if (special) return `the language or a framework looks for a member called ${special}`;
  const decorator = decoratorsOf(node.parent).find((text) => !HARMLESS_DECORATOR.test(text));
  if (decorator) return `${/^@[\w$.]+/.exec(decorator)?.[0]} may go by this name`;
  const partner = name.endsWith("Change") ? `[(${name.slice(0, -"Change".length)})]` : `${name}Change`;
  const isBinding = /@(?:In|Out)put\(|=\s*(?:input|output|model)\b/.test(node.parent.text);
  return isBinding && context.placesOf(partner).length > 0 ? `Angular pairs it with ${partner} by its name` : undefined;
}

/** The body of a namespace or an enum sees the members of all that it is merged with. */
function lookupOf(use: Node): string | undefined {
  const isPlain = use.type === "identifier" || use.type === "type_identifier";
  const isOpenScope = closest(use, "internal_module", "module", "enum_body", "with_statement", "ambient_declaration");
  const isQualified = /^(?:nested_|import_|export_)/.test(use.parent?.type ?? "");
  return isPlain && !isOpenScope && !isQualified ? `${use.type} in ${use.parent?.type}` : undefined;
}

export const USES: UseRules = {
  grammarOf: (path) => (COMPONENT_FILE.test(path) ? undefined : grammarOf(path)),
  isMember: (name) =>
    /^(?:private_)?property_identifier$/.test(name.type) ||
    (name.parent?.type.endsWith("_parameter") === true &&
      name.parent.children.some(({ type }) => type === "accessibility_modifier" || type === "readonly")),
  readText,
  readCode,
  whyNameMatters,
  lookupOf,
};

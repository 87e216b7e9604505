// mf-playground.js: the one script that a page needs.
import { Playground } from "./shell/playground";
import { addFonts } from "./shell/theme";
import { define } from "./ui/part";

addFonts();
define("mf-playground", Playground);

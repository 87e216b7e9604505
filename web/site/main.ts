// The site's own page: one playground, with its settings in the URL.
import "../element";
import type { Playground } from "../shell/playground";
import { followHash } from "./hash";

const playground = document.querySelector("mf-playground") as Playground;
followHash(playground);

// The site's own page: one playground, with its settings in the URL.
import "../element";
import type { Playground } from "../shell/playground";
import { fillFooter } from "./footer";
import { talkToHost } from "./frame";
import { followHash } from "./hash";
import { keepOffline } from "./offline";

const playground = document.querySelector("mf-playground") as Playground;
const { store } = playground;
const framed = self !== top;

document.documentElement.classList.toggle("framed", framed);
followHash(playground);
fillFooter(store);
if (framed) talkToHost(playground, store);
else keepOffline(playground);

import "uplot/dist/uPlot.min.css";
import "./style/theme.css";
import "./style/controls.css";
import "./style/page.css";
import "./style/panel.css";
import { App } from "./app";

document.getElementById("not-loaded")?.remove();
new App().start();

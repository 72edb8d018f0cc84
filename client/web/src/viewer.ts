import "uplot/dist/uPlot.min.css";
import "./style/theme.css";
import "./style/controls.css";
import "./style/page.css";
import "./style/panel.css";
import { App } from "./app";

new App().start();

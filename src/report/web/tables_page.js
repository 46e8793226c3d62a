// A page of nothing but tables and their charts.
import {startPage} from "frame.js";

startPage();

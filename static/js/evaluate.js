// Evaluate.
import "./study.js";

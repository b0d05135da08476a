// The scripts only move things. Every number comes from the server.
import "./requests.js";
import "./queue.js";
import "./live.js";
import "./overlays.js";
import "./copying.js";
import "./fields.js";
import "./focus.js";
import "./zoom.js";
import "./cut.js";
import "./play.js";
import "./grid.js";
import "./column.js";
import "./upload.js";
import "./resume.js";
import "./leave.js";
import "./pictures.js";
import "./present.js";

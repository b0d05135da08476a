// The scripts only move things. Every number comes from the server.
import "./requests/requests.js";
import "./requests/queue.js";
import "./requests/live.js";
import "./overlays.js";
import "./copying.js";
import "./fields.js";
import "./focus.js";
import "./zoom.js";
import "./grow/cut.js";
import "./grow/play.js";
import "./sheet/grid.js";
import "./sheet/column.js";
import "./upload.js";
import "./resume.js";
import "./leave.js";
import "./pictures.js";
import "./present.js";

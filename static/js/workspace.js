// What the workspace has beyond every page.

import "./edits.js";
import "./navigation.js";
import "./dialogs.js";
import "./jobs.js";
import "./plots.js";
import "./pointing.js";
import "./floor.js";
import "./sketch/cards.js";
import "./sketch/connecting.js";
import "./sketch/palette.js";
import "./shortcuts.js";
import "./uploads.js";
import "./focus.js";

// The second worker, which does long jobs. Its first message says where Python is, and each later one is a job.
import { startPython } from "./python.js";

function load(python) {
  python.pyimport("wakagi.jobs.remote").import_ahead();
  return python.pyimport("wakagi.browser.runner").do_job;
}

onmessage = ({ data: site }) => {
  const started = startPython(site, load);
  onmessage = async ({ data: work }) => {
    try {
      const reply = (await started)(work, (share) => postMessage({ share }));
      postMessage({ reply: reply.toJs() });
      reply.destroy();
    } catch (error) {
      reportError(error);
    }
  };
};

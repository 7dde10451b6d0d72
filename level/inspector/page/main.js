// Starts the page, and keeps it in step with the game.

import './actions.js';
import './layout.js';
import './notices.js';
import './table.js';
import './tree.js';
import './undrawn.js';
import './view.js';
import {call, setLink, writes} from './api.js';
import {$, icon, plural, setText} from './dom.js';
import {noticed} from './drawer.js';
import {showHome} from './files.js';
import {arrive, game} from './game.js';
import {absorb, emit, model, on, select, setStatus} from './model.js';
import {refreshSheet} from './sheet.js';
import {configure} from './viewbar.js';

for (const button of document.querySelectorAll('[data-icon]')) button.prepend(icon(button.dataset.icon));

let revision = 0, wake = () => {}, woken = false;

function hurry() {
  woken = true;
  wake();
}

// step returns how many milliseconds may pass before the next.
async function step() {
  const start = performance.now();
  const answer = await call('sync', {since: revision, watch: [...model.selection].slice(0, 500)});
  if (document.body.matches('.no-level')) { // the file has been mended
    location.reload();
    return 1000;
  }
  const first = model.loading;
  if (!revision) configure(answer.status.level, answer.view);
  setLink({patience: answer.patience});
  revision = answer.revision;
  absorb(answer);
  if (first && !model.loading && !model.selection.size) select([model.nodes[0].id]);
  setStatus(answer.status);
  if (first && !model.loading && game.served) await arrive();
  if (model.loading) {
    setText($('count'), `Loading… ${plural(model.byId.size, 'object')}`);
    return 0;
  }
  noticed(answer.notices);
  emit('step', answer.notices);
  const changed = await refreshSheet();
  if (document.hidden) return 1000;
  // The more a step costs, the rarer it is.
  return Math.min(Math.max(changed || answer.rows || answer.tree || answer.more ? 0 : 200, (performance.now() - start) / 2, 15), 1000);
}

async function follow() {
  for (;;) {
    let pause = 500;
    woken = false;
    const began = performance.now(), overdue = setTimeout(setLink, 2000, {silent: true});
    try {
      pause = await step();
      setLink({failure: null, silent: false});
    } catch (error) {
      const hasNoLevel = ['no-level', 'outside'].includes(error.code);
      setLink({failure: hasNoLevel ? null : error, silent: false});
      if (hasNoLevel) {
        showHome(error);
        pause += 5 * (performance.now() - began); // each step tries to load the file
      }
      if (!error.code) reportError(error);
    }
    clearTimeout(overdue);
    await new Promise(resolve => {
      wake = resolve;
      setTimeout(resolve, woken ? 0 : pause);
    });
  }
}

writes.addEventListener('answer', e => e.detail.level && setStatus(e.detail)); // since the game may end before the next step
writes.addEventListener('done', hurry);
on('selection', hurry);
document.addEventListener('visibilitychange', hurry);
follow();

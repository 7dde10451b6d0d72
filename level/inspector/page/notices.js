// The title, and the banners that say what stands between the user's edits and the files.

import {link, write} from './api.js';
import {download} from './changes.js';
import {$, baseName, complain, plural, setText} from './dom.js';
import {openDrawer} from './drawer.js';
import {game, unsavedElsewhere} from './game.js';
import {model, on} from './model.js';

const staleTexts = {
  conflict: 'A file was changed on disk in a way that conflicts with your unsaved edits.',
  missing: 'A file of the level was moved or deleted.',
  error: 'A changed file can’t be loaded. This is the level as it last was.',
};

function banner(id, text) {
  setText($(id).firstElementChild, text || '');
  $(id).hidden = !text;
}

// unsavedFiles has the name and the journal's state of each. This level doesn't count if it only holds
// a copy of another's edits, as of a template.
function unsavedFiles() {
  const others = unsavedElsewhere(), hasOwn = !others.length || game.unsaved.length > others.length;
  return model.status.unsaved && hasOwn ? [model.status, ...others] : others;
}

function unsavedText(files) {
  if (files.length > 1) return `unsaved edits in ${plural(files.length, 'file')}`;
  return files[0] === model.status ? 'unsaved edits' : `unsaved edits in ${baseName(files[0].file)}`;
}

function fateOfEdits(files) {
  if (!files.length) return 'There were no unsaved edits.';
  const {journal} = files.find(file => !file.journal) ?? files.find(file => file.journal === 'behind') ?? files[0];
  const kept = 'Your unsaved edits are in its journal, and come back when it next starts';
  return {kept: `${kept}.`, behind: `${kept}, but perhaps not the very last.`}[journal] ?? 'Its unsaved edits were not all journalled, and end with it.';
}

const hasEnded = () => ['offline', 'closed', 'forbidden'].includes(link.failure?.code);

function linkText() {
  const {failure, silent, patience} = link;
  if (hasEnded()) return `The game has ended${failure.code === 'offline' ? ', or can’t be reached' : ''}. ${fateOfEdits(unsavedFiles())} A new start prints a new address.`;
  if (failure) return `Nothing can be read or changed now: ${failure.message}.`;
  return silent && `The game doesn’t answer; it may be suspended or busy. A change that it doesn’t take within ${patience} s is refused.`;
}

function show() {
  const {level = '', stale, missing, unsavable, journalError, recovered} = model.status, name = baseName(level || game.file);
  const ended = hasEnded(), files = unsavedFiles(), unsaved = files.length > 0 && !ended;
  if (name || game.name) {
    document.title = `${unsaved ? '● ' : ''}${name || game.name} – Inspector`;
    Object.assign($('level'), {textContent: name, title: level || game.file});
  }
  setText($('saved'), unsaved ? unsavedText(files) : '');
  $('save').classList.toggle('primary', unsaved);
  banner('offline', linkText());
  banner('stale', !ended && staleTexts[missing ? 'missing' : stale]);
  banner('unsavable', !ended && unsavable && `Save will fail: ${unsavable}`);
  $('unsavable').lastElementChild.hidden = Boolean(model.status.unencodable);
  banner('unjournalled', !ended && journalError && `Unsaved edits will not outlast the game: ${journalError}`);
  banner('recovered', !ended && recovered);
  const used = unsavedElsewhere().filter(file => file.used).map(({file}) => baseName(file)).join(', ');
  banner('behind', !ended && used && `The edits of ${used} show here once they are saved.`);
}

$('stale').lastElementChild.onclick = () => openDrawer(model.status.stale === 'error' && !model.status.missing ? 'problems' : 'changes');
$('unsavable').lastElementChild.onclick = () => download().catch(complain);
$('behind').lastElementChild.onclick = () => $('save').click();
$('recovered').children[1].onclick = () => openDrawer('changes');
$('recovered').lastElementChild.onclick = () => write('acknowledge').catch(complain);

on('status', show);
on('game', show);
link.addEventListener('change', show);

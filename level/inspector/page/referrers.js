// What refers to the selected object, below its properties.

import {h, plural} from './dom.js';
import {emit, labelOf, model, select} from './model.js';
import {scanner} from './scanner.js';

const most = 200;

const wordings = {
  ref: property => property,
  name: property => `${property}, by its name`,
  list: property => `in the list ${property}`,
  id: property => `${property}, by its id`,
  override: property => `overrides ${property}`,
  parameter: property => `by the parameter ${property}`,
};

let subject = null; // the id, the element that shows its referrers, and what that shows

function link(referrer) {
  const about = model.byId.get(referrer.id)?.about;
  const go = () => {
    select([referrer.id]);
    emit('reveal');
  };
  return h('button', {class: 'referrer', title: `Go to ${referrer.path}`, onclick: go},
    h('span', {}, [labelOf(referrer), about].filter(Boolean).join(' ')), h('small', {}, wordings[referrer.by](referrer.property)));
}

function show({count, referrers, error}) {
  if (error || subject.shown === (subject.shown = JSON.stringify([count, referrers]))) return;
  subject.element.replaceChildren(h('h3', {}, count ? `Referred to by ${count.toLocaleString('en')}` : 'Referred to by nothing'), ...referrers.map(link));
  if (count > most) subject.element.append(h('p', {class: 'hint'}, `and ${plural(count - most, 'other')}`));
}

const ask = scanner(() => subject?.element.isConnected && ['referrers', {object: subject.id, limit: most}], show);

// showReferrers fills an element of the page, and keeps that up to date until it leaves the page.
export function showReferrers(id, element) {
  subject = {id, element};
  ask();
}

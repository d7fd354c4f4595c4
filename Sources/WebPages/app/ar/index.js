// The Arabic for each English text, by the screens that first use it.
import { gate } from './gate.js';
import { library } from './library.js';
import { settings } from './settings.js';
import { viewers } from './viewers.js';

export const arabic = { ...gate, ...library, ...settings, ...viewers };

import { button, emptyState } from '../core/dom.js';
import { t } from '../core/words.js';
import { libraryScreen } from '../library/library.js';
import { pickPhotos } from '../library/pickers.js';
import { openScanner } from './scanner.js';

/**
 * Past scans, and the ways to make one.
 * @returns {import('../shell.js').Screen}
 */
export function scanScreen() {
  const actions = () => [
    button(t('From photos'), async () => {
      const ids = await pickPhotos(t('Scan'));
      return ids.length > 0 && openScanner(ids);
    }, '', 'picture'),
    button(t('Use the camera'), () => openScanner([]), 'primary', 'camera'),
  ];
  return libraryScreen({ isScan: true }, {
    title: t('Scans'),
    actions: actions(),
    empty: () => emptyState('scan', t('No scans yet'), t('Turn photos of pages into a flat PDF whose text can be searched.'), actions()),
  });
}

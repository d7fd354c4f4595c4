// What the agent sends, as the pages' JSDoc names it.

type Kind =
  | 'picture' | 'video' | 'audio' | 'pdf' | 'archive' | 'mail' | 'table' | 'json' | 'text'
  | 'note' | 'folder' | 'link' | 'other';

/** An item, as lists show it. Dates are in seconds since 1970. */
interface Card {
  id: string; name: string; place: string; kind: Kind; title?: string; size: number; date: number;
  favourite: boolean;
}

interface VaultSettings {
  label: string; timeout: number; keepsRecents: boolean; reportsWrongPINs: boolean;
  locksWhenHidden: boolean; showsList: boolean;
}

interface Welcome {
  token: string; contentKey: string; readOnly: boolean; settings: VaultSettings; wrongPINs?: number;
}

interface Appearance { language: string; theme: string; isDisguised: boolean }

interface Trouble {
  code?: string; problem?: string; hint?: string; wait?: number; id?: string; name?: string;
  path?: string;
}

interface ImportSummary {
  added: number; unchanged: number; renamed: number; skipped: Trouble[]; ids?: string[];
}

interface JournalNote {
  id: string; title: string; date: number; text?: string; tags: string[]; folder: string;
  place: string; attachments: Card[];
}

interface Corner { x: number; y: number }

type Fields = Record<string, any>;
type Child = Node | string | false | null | undefined | Child[];

/** Calls the agent, showing progress and offering to stop. */
type Caller = (name: string, fields?: Fields, secrets?: string[]) => Promise<any>;

interface FormField {
  name: string; label: string; value?: string | number | boolean; hint?: string;
  type?: 'text' | 'secret' | 'number' | 'check' | 'choice' | 'time' | 'date' | 'key';
  options?: [string, string][]; isOptional?: boolean; min?: number; max?: number;
}

interface MenuItem { label: string; icon?: string; isChecked?: boolean; isDanger?: boolean; run(): unknown }

/** What the viewer shows of one item. `onKey` returns true if it used the key. */
interface View { element: HTMLElement; focused?: HTMLElement; onKey?(event: KeyboardEvent): boolean }

/** Items by their place in a list. Null is one that has gone. */
interface Sequence { count: number; at(index: number): Promise<Card | null> }

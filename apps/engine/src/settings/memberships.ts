import pLimit from 'p-limit';
import { abridge, messageOf, type Settings } from '#contracts';
import { because, type Explained, type Membership, type Sender, type Thread } from '#domain';
import { barredFrom, listeningStateOf, OPERATOR, type Platforms } from '#platforms';

/** A lookup may spend a call of the forge's quota, which people's requests need more. */
const MAX_SENDERS = 300;
/** A slow platform must not keep a person waiting. Only time that is spent waiting for one counts. */
const MAX_SECONDS = 15;
const MAX_CONCURRENT = 4;

const NOT_LOOKED_UP = because('trial.not-looked-up', {
  senders: MAX_SENDERS,
  seconds: MAX_SECONDS,
});

/** Holds a sender's membership under the saved settings and the draft, or why it is not known. */
type Found = [Membership, Membership] | Explained;

/** Asks the platforms about the senders in one trial, once for each and within its limits. */
export class Memberships {
  private readonly found = new Map<string, Promise<Found>>();
  private readonly inTurn = pLimit(MAX_CONCURRENT);
  private leftMs = MAX_SECONDS * 1000;

  constructor(
    private readonly platforms: Platforms,
    private readonly versions: [Settings, Settings],
  ) {}

  of(sender: Sender, thread: Thread): Promise<Found> {
    const isHeard = this.versions.map((one) => listeningStateOf(one, thread) !== 'ignored');
    const key = JSON.stringify([thread.source, thread.repository, sender, isHeard]);
    const known = this.found.get(key);
    if (known) return known;
    if (this.found.size >= MAX_SENDERS) return Promise.resolve(NOT_LOOKED_UP);
    const asking = this.inTurn(() => this.askInTime(sender, thread));
    this.found.set(key, asking);
    return asking;
  }

  private async askInTime(sender: Sender, thread: Thread): Promise<Found> {
    const { leftMs } = this;
    if (leftMs <= 0) return NOT_LOOKED_UP;
    const started = Date.now();
    const late = Promise.withResolvers<Found>();
    const timer = setTimeout(() => late.resolve(NOT_LOOKED_UP), leftMs);
    const found = await Promise.race([this.ask(sender, thread), late.promise]);
    clearTimeout(timer);
    // Lookups that overlap are not counted twice.
    this.leftMs = Math.min(this.leftMs, leftMs - (Date.now() - started));
    return found;
  }

  private async ask(sender: Sender, thread: Thread): Promise<Found> {
    const under = async (settings: Settings): Promise<Membership> => {
      if (listeningStateOf(settings, thread) === 'ignored')
        return { listed: false, barredFrom: [] };
      const listed =
        sender.id === OPERATOR.id ||
        (await this.platforms.source(thread.source).isListed(sender, thread, settings));
      return {
        listed,
        barredFrom: await barredFrom(this.platforms, { sender, listed }, thread, settings),
      };
    };
    try {
      return [await under(this.versions[0]), await under(this.versions[1])];
    } catch (error) {
      return because('trial.lookup-failed', { error: abridge(messageOf(error), 300) });
    }
  }
}

import type { AccountCall } from './accounts.js';
import { found } from './route.js';

/** GitHub's ids of deliveries are too large for a JavaScript number to hold each of them. */
const idOf = (index: number): number => 3.8e18 + index * 1024;

/** REST reference, "GitHub App webhooks": each attempt is an entry of its own, newest first. */
export const DELIVERIES: Record<string, (call: AccountCall) => object> = {
  'GET /app/hook/deliveries': ({ webhooks: { attempts } }) =>
    attempts
      .map(({ delivery, status, at }, index) => ({
        id: idOf(index),
        guid: delivery.id,
        delivered_at: at.toISOString(),
        redelivery: attempts.findIndex((one) => one.delivery === delivery) < index,
        duration: 0.1,
        status: status === null ? 'failed to connect to host' : 'OK',
        status_code: status ?? 502,
        event: delivery.event,
        action: null,
        installation_id: null,
        repository_id: null,
      }))
      .reverse(),

  'POST /app/hook/deliveries/{delivery_id}/attempts': ({ webhooks, params }) => {
    const asked = webhooks.attempts.find((_one, at) => String(idOf(at)) === params.delivery_id);
    void webhooks.send(found(asked).delivery);
    return {};
  },
};

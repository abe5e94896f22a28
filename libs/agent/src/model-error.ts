import {
  isContextOverflow,
  isRetryableAssistantError,
  type AssistantMessage,
} from '@earendil-works/pi-ai';

const TRANSIENT_STATUS = /^(408|429|5\d\d)\b/;
const ACCOUNT_TROUBLE = /^(401|402|403)\b|balance|billing|quota/i;

export class ModelError extends Error {
  /** `account` is a wrong key or an empty balance; `refused` is something about this one request. */
  readonly kind: 'overflow' | 'account' | 'transient' | 'refused';

  constructor(reply: AssistantMessage) {
    super(reply.errorMessage ?? 'The model gave no reply.');
    if (isContextOverflow(reply)) this.kind = 'overflow';
    else if (isRetryableAssistantError(reply)) this.kind = 'transient';
    else if (ACCOUNT_TROUBLE.test(this.message)) this.kind = 'account';
    else this.kind = TRANSIENT_STATUS.test(this.message) ? 'transient' : 'refused';
  }

  /** Whether it could be failing this way for everyone. */
  get mayBeOutage(): boolean {
    return this.kind === 'transient' || this.kind === 'account';
  }
}

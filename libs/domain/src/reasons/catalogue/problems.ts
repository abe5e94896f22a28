import type { Wording } from '../../types/reason.js';

/** Says what is wrong with the deployment, and how to mend it. */
export const PROBLEMS = {
  'problem.model': [
    '{model} is unavailable. Work waits, and goes on when it is back: {error}',
    '{model} 不可用。工作会等待，并在其恢复后继续：{error}',
  ],
  'problem.source': ['{source} cannot be read: {error}', '无法读取 {source}：{error}'],
  'problem.effect': [
    'Every {kind} is failing, and is being tried again: {error}',
    '所有 {kind} 动作都在失败，正在重试：{error}',
  ],
  'problem.ticket': [
    'Ticket {ticket} cannot be moved on, and is being tried again: {error}',
    '工单 {ticket} 无法推进，正在重试：{error}',
  ],
  'problem.requester': [
    '{name} is at the limit of open Tickets, and their requests are refused.',
    '{name} 进行中的工单已达上限，其请求会被拒绝。',
  ],
  'problem.schedule-owner': [
    'The last run of the schedule {name} was refused, as {owner} may not ask for work in {repository}. Name another owner, or put them on the allowlist and run it again.',
    '定时任务 {name} 的上次运行被拒绝，因为 {owner} 无权在 {repository} 提出工作。请更换负责人，或将其加入允许名单后再运行一次。',
  ],
  'problem.schedule-repository': [
    'The schedule {name} cannot run, as no Source has {repository}. Add the repository, or turn the schedule off.',
    '定时任务 {name} 无法运行，因为没有任何来源配置了 {repository}。请添加该仓库，或关闭此定时任务。',
  ],
  'problem.checkpoint': [
    'Ticket {ticket} would lose work with its replica. {cause}',
    '如果副本丢失，工单 {ticket} 的工作也会丢失。{cause}',
  ],

  'problem.budget-spent': [
    'The {period} budget of {measure} is spent. Model calls wait until it renews or is raised.',
    '{period}{measure}预算已用完。模型调用会等待，直到预算重置或被提高。',
  ],
  'problem.budget-nearly-spent': [
    '{percent}% of the {period} budget of {measure} is spent.',
    '{period}{measure}预算已用掉 {percent}%。',
  ],
  'problem.unpriced': [
    "{model} has no known prices, so no budget of money can stop it. {instead} Set its prices, or a Ticket's budget of tokens.",
    '{model} 的价格未知，费用预算无法限制它。{instead}请设置它的价格，或工单的 token 预算。',
  ],
  'unpriced.unlimited': ['Nothing limits its tokens either.', '它的 token 用量也没有限制。'],
  'unpriced.tokens': [
    'Each Ticket has a budget of {tokens} tokens instead.',
    '每个工单改用 {tokens} 个 token 的预算。',
  ],
  'period.daily': ['daily', '每日'],
  'period.monthly': ['monthly', '每月'],
  'measure.tokens': ['tokens', ' token '],
  'measure.cost': ['cost', '费用'],
  'measure.steps': ['steps', '步数'],

  'problem.no-replica': [
    'Work is waiting, and no executor-pool is running.',
    '有工作在等待，但没有 executor-pool 在运行。',
  ],
  'problem.no-replica-in-pool': [
    'Work is waiting, and no executor-pool is running with SUPERAGENT_POOL={pool}.',
    '有工作在等待，但没有以 SUPERAGENT_POOL={pool} 运行的 executor-pool。',
  ],
  'problem.no-replica-without-pool': [
    'Work is waiting, and no executor-pool is running without SUPERAGENT_POOL.',
    '有工作在等待，但没有未设置 SUPERAGENT_POOL 的 executor-pool 在运行。',
  ],
  'problem.no-sandbox': [
    "There is no sandbox on {replicas}: the model's commands run as the operator's user, and can read its secrets.",
    '{replicas} 上没有沙箱：模型的命令以运维者的用户身份运行，能读取其密钥。',
  ],
  'problem.unfenced': [
    'The network of {repositories} is set to filtered, but is not fenced on {replicas}, because only bubblewrap can do that. Commands there reach whatever the replica can.',
    '{repositories} 的网络设为过滤，但在 {replicas} 上并未隔离，因为只有 bubblewrap 能做到。那里的命令可以访问副本能访问的一切。',
  ],
  'problem.disk': [
    'The disk of {folder} on {replica} is nearly full: {free} {unit} are free, and {needed} are needed. Tickets wait or start on another replica until there is space.',
    '{replica} 上 {folder} 所在的磁盘快满了：剩余 {free} {unit}，需要 {needed}。在腾出空间之前，工单会等待或在其他副本上启动。',
  ],
  'problem.old-sidecar': [
    "The sidecar of {replica} is too old to limit Tickets' memory, processes and disk. Build its image again on this release.",
    '{replica} 的 sidecar 版本过旧，无法限制工单的内存、进程数和磁盘。请基于当前版本重新构建其镜像。',
  ],

  'problem.silent': [
    '{source} has not been read for {minutes} min. Check that the ingest service is running, and restart it if it is stuck.',
    '{source} 已有 {minutes} 分钟没有被读取。请确认 ingest 服务正在运行；如果它卡住了，请重启。',
  ],
  'problem.lookups': [
    "Events from {source} arrive, but their senders' permissions or their details cannot be looked up. Events waiting: {count}. Run `superagent doctor`, which names what the account lacks. The last error was: {error}",
    '能收到 {source} 的事件，但无法查询发送者的权限或事件详情，{count} 个事件在等待。请运行 `superagent doctor`，它会指出账号缺少什么。最近的错误：{error}',
  ],
  'problem.quota-spent': [
    'The quota of {account} on {source} is spent, so nothing is read or sent for another {minutes} min. {fix}',
    '{account} 在 {source} 上的调用额度已用完，还要 {minutes} 分钟才能继续读取和发送。{fix}',
  ],
  'problem.quota-low': [
    'Only {remaining} of {limit} calls are left to {account} on {source}, for the next {minutes} min. They are kept for answering people, so CI is not read. {fix}',
    '{account} 在 {source} 上的 {limit} 次调用额度只剩 {remaining} 次，{minutes} 分钟后才会重置。剩余额度留给回复用户，暂不读取 CI。{fix}',
  ],
  'quota.fix': [
    'Poll less often, listen to fewer repositories, or stop other programs from using the account.',
    '请降低轮询频率、减少监听的仓库，或不要让其他程序使用该账号。',
  ],
  'problem.unseen-repository': [
    '{repository} is mistyped, or out of reach. {detail}',
    '{repository} 拼写有误，或无权访问。请在设置中更正名称，或给智能体的账号授权。{detail}',
  ],
  'problem.read-only': [
    'No work in {repository} can be delivered. {detail}',
    '{repository} 中的工作无法交付。请给智能体的账号写权限。{detail}',
  ],
  'problem.push-refused': [
    'No work in {repository} can be delivered, because it refuses pushes. Let the token write to its contents, and check that it is not archived.',
    '{repository} 拒绝推送，其中的工作无法交付。请给令牌写入仓库内容的权限，并确认仓库没有归档。',
  ],
} as const satisfies Record<string, Wording>;

import type { Wording } from '../../types/reason.js';

/** Says what became of a Trigger, from the Gate to its Decision. */
export const TRIGGERS = {
  'gate.not-listened-to': [
    'Nothing is listened to where it came from.',
    '它的来源不在监听范围内。',
  ],
  'gate.asks-nothing': ['It asks for nothing.', '它没有提出任何请求。'],
  'gate.not-addressed': ['It does not address the agent.', '它没有点名智能体。'],
  'gate.listed-addressed': [
    '{name} is on the allowlist and addressed the agent.',
    '{name} 在允许名单中，并点名了智能体。',
  ],
  'gate.unlisted-addressed': ['{name} is not on the allowlist.', '{name} 不在允许名单中。'],
  'gate.in-conversation': [
    '{name} is already talking with the agent here.',
    '{name} 已经在这里与智能体对话。',
  ],
  'gate.listed-observed': [
    '{name} is on the allowlist, and did not address the agent.',
    '{name} 在允许名单中，但没有点名智能体。',
  ],
  'gate.unlisted-observed': [
    '{name} is not on the allowlist, and did not address the agent.',
    '{name} 不在允许名单中，也没有点名智能体。',
  ],
  'gate.listed-bot': ['{name} is a bot on the allowlist.', '{name} 是允许名单中的机器人。'],
  'gate.unlisted-bot': [
    '{name} is a bot that is not on the allowlist.',
    '{name} 是不在允许名单中的机器人。',
  ],
  'gate.branch-failing': [
    '{name} found the default branch failing in a new way.',
    '{name} 发现默认分支出现了新的失败。',
  ],
  'gate.cell-explicit': [
    'The Policy takes that as a request here.',
    '按照策略，这在此处视为明确请求。',
  ],
  'gate.cell-inferred': ['The Policy has that assessed here.', '按照策略，这在此处需要评估。'],
  'gate.cell-reject': ['The Policy does not admit that here.', '按照策略，这在此处不予受理。'],
  'gate.inferred-off': ['Inferred work is turned off.', '推断的工作已关闭。'],
  'gate.barred': [
    '{name} is not on the allowlist of {repository}.',
    '{name} 不在 {repository} 的允许名单中。',
  ],
  'gate.last-run-open': [
    'Skipped, as Ticket {ticket} of an earlier run is still open.',
    '已跳过：上一次运行的工单 {ticket} 仍在进行。',
  ],
  'gate.last-run-waits': [
    'Skipped, as an earlier run still waits for the Router.',
    '已跳过：上一次运行仍在等待路由器评估。',
  ],
  'gate.over-limit': [
    '{name} has {open} open, and the limit of Tickets for one person is {limit}.',
    '{name} 有 {open} 个进行中的工单，而每人的上限是 {limit} 个。',
  ],

  'trigger.waits': ['It waits for the Router.', '正在等待路由器评估。'],
  'trigger.again': ['It is to be evaluated again.', '它将被重新评估。'],
  'trigger.delivered': ['Delivered to Ticket {ticket}.', '已送达工单 {ticket}。'],
  'trigger.delivered-late': [
    'Delivered to Ticket {ticket} once its pull request was known.',
    '在关联拉取请求后，已送达工单 {ticket}。',
  ],
  'trigger.no-new-work': ['It cannot ask for new work: {why}', '它不能请求新的工作：{why}'],
  'trigger.may-resume': ['It may resume Ticket {ticket}.', '它可能会让工单 {ticket} 继续。'],
  'trigger.resumed': ['Resumed Ticket {ticket}.', '已让工单 {ticket} 继续。'],
  'trigger.withdrawn': [
    'Its message was withdrawn before it was decided.',
    '消息在作出决定之前已被撤回。',
  ],
  'trigger.erased': ['Its text has since been removed.', '其正文此后已被清除。'],
  'trigger.lookup-retried': [
    'It could not be looked into, and will be tried again: {error}',
    '无法查询其详情，将会重试：{error}',
  ],
  'trigger.lookup-parked': [
    'It could not be looked into, and is parked: {error}',
    '无法查询其详情，已搁置：{error}',
  ],

  withheld: ['Kept from Ticket {ticket}: {why}.', '未交给工单 {ticket}：{why}。'],
  'withheld.ended': ['it has ended', '工单已结束'],
  'withheld.failed': ['it has failed, and waits for a person', '工单已失败，正在等人处理'],
  'withheld.outsider': ['outsiders are ignored', '外部人员的消息被忽略'],
  'withheld.other-pull-request': [
    'it is not working on that pull request',
    '工单没有在处理该拉取请求',
  ],
  'withheld.newer-head': ['the pull request has a newer head', '拉取请求已有更新的提交'],
  'withheld.foreign-head': ['somebody else pushed that head', '该提交是别人推送的'],
  'withheld.seen': ['it has that result for this head already', '工单已收到该提交的这一结果'],

  'eval.timed-out': [
    'The Router gave no decision in time, {times} times over. Have it evaluated again.',
    '路由器连续 {times} 次未能按时作出决定。请重新评估。',
  ],
  'eval.failed-retried': [
    'Its Eval failed and will be tried again: {error}',
    '评估失败，将会重试：{error}',
  ],
  'eval.failed-parked': [
    'Its Eval failed repeatedly and is parked: {error}',
    '评估多次失败，已搁置：{error}',
  ],

  'objection.no-rule': ['No rule matches it.', '没有规则与之匹配。'],
  'objection.not-asked': ['Nobody asked for it to be implemented.', '没有人要求实现它。'],
  'objection.undetermined': ['What the result should be is undetermined.', '预期结果尚未确定。'],
  'objection.design-open': ['A design decision is still open.', '还有设计决策尚未敲定。'],
  'objection.bot-again': [
    'It is from a bot, and this Thread has had a Ticket.',
    '它来自机器人，而此话题已经有过工单。',
  ],

  'decision.accept': ['Accepted as Ticket {ticket}: {why}', '已接受为工单 {ticket}：{why}'],
  'decision.attach': ['Attached to Ticket {ticket}: {why}', '已关联到工单 {ticket}：{why}'],
  'decision.stop': ['Stopped Ticket {ticket}: {why}', '已停止工单 {ticket}：{why}'],
  'decision.status': [
    'Asked for the status of Ticket {ticket}: {why}',
    '已询问工单 {ticket} 的进度：{why}',
  ],
  'decision.would-accept': ['Would accept: {why}', '本会接受：{why}'],
  'decision.remember': ['Taken as a lesson: {why}', '已记为经验：{why}'],
  'decision.answer': ['Answered: {why}', '已回答：{why}'],
  'decision.ignore': ['Ignored: {why}', '已忽略：{why}'],
  'decision.refuse': ['Refused: {why}', '未予接受：{why}'],

  'part.not-permitted': [
    'The part in {repository} was not taken, because the sender cannot ask for work there from this Thread.',
    '未接受 {repository} 中的部分：发送者不能从此话题请求那里的工作。',
  ],
  'part.over-limit': [
    'The part in {repository} was not taken, because the sender has reached the limit of open Tickets.',
    '未接受 {repository} 中的部分：发送者进行中的工单已达上限。',
  ],

  'decision.dismissed': ['Dismissed: {why}', '已驳回：{why}'],
  'decision.superseded': ['Set aside: {why}', '不再适用：{why}'],
  'observed.accepted': ['{actor} accepted it.', '{actor} 接受了它。'],
  'observed.dismissed': ['{actor} dismissed it.', '{actor} 驳回了它。'],
  'observed.evaluated-again': ['It was evaluated again.', '它已被重新评估。'],
  'observed.deleted': ['Its message was deleted.', '它的消息已被删除。'],
  'observed.has-ticket': [
    'Its Thread has since been given Ticket {ticket}.',
    '它所在的话题此后已有工单 {ticket}。',
  ],

  'gate.scope-off': [
    'The scope “{scope}” is turned off there. Turn it on under Settings, Sources.',
    '那里的监听范围“{scope}”已关闭。可在“设置 › 来源”中开启。',
  ],
  'scope.issues': ['New issues', '新 issue'],
  'scope.pullRequests': ['New pull requests', '新 PR'],
  'scope.comments': ['Comments', '评论'],
  'scope.branchCi': ['CI on the default branch', '默认分支的 CI'],
  'mention.quote': [
    'Its mention is inside a quote, where it does not count.',
    '它的点名在引用中，不算数。',
  ],
  'mention.code': [
    'Its mention is inside code, where it does not count.',
    '它的点名在代码中，不算数。',
  ],
  'mention.hidden': [
    'Its mention is inside a link or hidden text, where it does not count.',
    '它的点名在链接或隐藏文本中，不算数。',
  ],

  'why.unheard': ['Superagent has not heard of it.', 'Superagent 没有收到过它。'],
  'why.not-a-link': [
    "Give the link of an issue, a pull request or a comment, or a chat message's id.",
    '请提供 issue、PR 或评论的链接，或聊天消息的 ID。',
  ],
  'why.not-listed': [
    'It does not listen to {repository}: add that in the panel, under Settings.',
    '它没有监听 {repository}：请在“设置”中添加该仓库。',
  ],
  'why.own-message': [
    "That is the agent's own message, and those never become Triggers.",
    '那是智能体自己的消息，不会成为触发。',
  ],
  'why.paused': ['The {source} Source is paused.', '来源 {source} 已暂停。'],
  'why.unknown-post': [
    "It may be the agent's own message, from before set-up, or too new for the last poll.",
    '它可能是智能体自己的消息、早于开始监听的时间，或者太新而尚未被轮询到。',
  ],
  'why.unknown-in-chat': [
    "Check that the bot is in that chat, and may read its messages. It may also be the agent's own message, or from before set-up.",
    '请确认机器人在该群聊中，并有权读取消息。它也可能是智能体自己的消息，或早于开始监听的时间。',
  ],
  'why.opaque-link': [
    'That link does not say which message it is. Search for its words or its sender instead, or give the link of its chat.',
    '该链接没有指明是哪条消息。请改为搜索消息内容或发送者，或提供群聊的链接。',
  ],
  'why.whole-chat': [
    'The link names only a chat. This is about the last message that was heard there:',
    '该链接只指明了群聊。以下是那里最近收到的一条消息的情况：',
  ],
} as const satisfies Record<string, Wording>;

import { foldTallies } from '#store';
import { medianOfThree, now, percentile, times } from './figures.ts';
import { REQUEST, withRig } from './rig.ts';
import { unaddressedComments } from './webhooks.ts';

const TRIGGERS = 1_000_000;
const SAMPLES = 60;

const PATHS = {
  overview: '/overview',
  triggers: '/triggers',
  rejectedTriggers: '/triggers?disposition=rejected',
  threads: '/threads',
  evals: '/evals',
  endedTickets: '/tickets?state=ended',
  openTickets: '/tickets?state=open',
  searchCommon: '/search?q=checkout',
  searchUncommon: '/search?q=thumbnail',
  searchRare: '/search?q=sesquipedalian',
  searchChineseCommon: '/search?q=购物车',
  searchChineseUncommon: '/search?q=缩略图',
  searchChineseRare: '/search?q=饕餮',
  searchNumber: '/search?q=%232000123',
  searchWords: '/search?q=page checkout',
  searchChineseWords: '/search?q=空白 购物车',
  searchRareWithCommon: '/search?q=page sesquipedalian',
  searchTwoScripts: '/search?q=page 饕餮',
  searchSender: '/search?q=maintainer',
  searchRareSender: '/search?q=visitor',
  searchShortName: '/search?q=superagent/quixotic',
  searchTicket: '/search?q=Ticket 1000123',
  why: '/why?url=https://github.com/demo/shop/issues/2000123.',
};

const pick = (words, stride) =>
  `(ARRAY['${words.split(' ').join("', '")}'])[1 + n / ${stride} % ${words.split(' ').length}]`;
/**
 * One text in four is Chinese. The uncommon words are in one row of 490, and the rare ones in five
 * rows.
 */
const TEXT = `CASE
  WHEN n <= 50 AND n % 10 = 0 THEN 'A sesquipedalian 饕餮 page ' || n
  WHEN n % 490 = 0 THEN 'The thumbnail 缩略图 ' || n
  WHEN n % 4 = 0 THEN ${pick('购物车 登录页 订单列表 支付流程 商品目录 搜索框 设置页', 4)} || ${pick('加载很慢 显示空白 没有响应 排序错误 文字重叠', 28)} || '，编号 ' || n
  ELSE 'The ' || ${pick('checkout login catalogue basket invoice search profile', 1)} || ' page ' || ${pick('crashes flickers hangs overflows repeats', 7)} || ' on build ' || substr(md5(n::text), 1, 8) END`;

/**
 * Fills the tables by copying a real row of each. There is a Thread, an Eval and a Ticket for every
 * ten Triggers, and each Trigger is 30 s older than the one before.
 */
async function fill({ sql }, size) {
  const at = `now() - n * interval '30 s'`;
  const thread = `'github:1:' || (n + 9) / 10`;
  const id = `1000000 + (n + 9) / 10`;
  const copy = (table, step, changes) =>
    sql(`INSERT INTO ${table} SELECT made.* FROM (SELECT one FROM ${table} one ORDER BY ctid LIMIT 1) sample,
         generate_series(${step}, ${size}, ${step}) n,
         LATERAL jsonb_populate_record(sample.one, jsonb_build_object(${changes})) made`);
  await copy(
    'threads',
    10,
    `'id', ${thread}, 'number', 2000000 + n / 10, 'title', ${TEXT}, 'url', 'https://github.com/demo/shop/issues/' || n, 'first_seen_at', ${at}`,
  );
  await copy(
    'evals',
    10,
    `'id', ${id}, 'thread_id', ${thread}, 'started_at', ${at}, 'ended_at', ${at}`,
  );
  await copy(
    'triggers',
    1,
    `'id', 'github:old:' || n, 'thread_id', ${thread}, 'text', ${TEXT}, 'url', 'https://github.com/demo/shop/issues/' || n, 'received_at', ${at},
     'disposition', CASE n % 10 WHEN 0 THEN 'evaluated' WHEN 1 THEN 'delivered' ELSE 'rejected' END, 'eval_id', CASE n % 10 WHEN 0 THEN ${id} END,
     'sender', jsonb_set((sample.one).sender, '{name}', CASE WHEN n <= 5 THEN '"visitor"' ELSE '"maintainer"' END::jsonb)`,
  );
  await copy(
    'tickets',
    10,
    `'id', ${id}, 'title', ${TEXT}, 'short_name', CASE WHEN n <= 50 THEN 'quixotic-' ELSE 'old-' END || n, 'trigger_id', 'github:old:' || n, 'thread_id', ${thread},
     'stage', NULL, 'outcome', 'merged', 'created_at', ${at}, 'updated_at', ${at}, 'ended_at', ${at}`,
  );
  await copy('assignments', 10, `'ticket_id', ${id}`);
  await copy('subscriptions', 10, `'ticket_id', ${id}, 'thread_id', ${thread}`);
}

/** Starts the services on a history of `size` Triggers, and gives `measure` a timer for each probe. */
function withHistory(size, measure) {
  return withRig({}, async (rig) => {
    const { cluster } = rig;
    await rig.maintainer.opens(REQUEST);
    await rig.settled();
    const webhooks = await unaddressedComments(rig);
    await fill(cluster, size);
    await foldTallies(cluster.stores.database.manager);
    for (const chore of ['VACUUM ANALYZE', 'CHECKPOINT']) await cluster.sql(chore);

    const get = (path) => async () => {
      const sent = now();
      const response = await fetch(`${cluster.all('engine')[0].url}/api/v1${path}`, {
        headers: { authorization: `Bearer ${cluster.token}` },
      });
      const body = await response.text();
      if (!response.ok || (!body.includes('"id"') && path !== '/overview'))
        throw new Error(`${path} gave ${body}`);
      return now() - sent;
    };
    return measure({
      intake: webhooks.latency,
      ...Object.fromEntries(Object.entries(PATHS).map(([name, path]) => [name, get(path)])),
    });
  });
}

/** The two sizes are asked in turns, so that a slow moment of the machine falls on both alike. */
async function compare(probeSmall, probeLarge) {
  const pairs = await times(SAMPLES, async () => [await probeSmall(), await probeLarge()]);
  const [small, large] = [0, 1].map((side) =>
    percentile(
      pairs.map((pair) => pair[side]),
      0.95,
    ),
  );
  return { small, large, ratio: large / small };
}

export function growth() {
  return withHistory(TRIGGERS / 10, (smallProbes) =>
    withHistory(TRIGGERS, async (largeProbes) => {
      const results = [];
      for (const name of Object.keys(smallProbes)) {
        const round = () => compare(smallProbes[name], largeProbes[name]);
        // The first round only warms the caches.
        await round();
        const { small, large, ratio } = await medianOfThree(round);
        console.error(
          `  ${name}: p95 ${small.toFixed(1)} ms, then ${large.toFixed(1)} ms (${ratio.toFixed(2)})`,
        );
        results.push({ large, ratio });
      }
      return {
        slowestP95At1MMs: Math.max(...results.map(({ large }) => large)),
        growth10x: Math.max(...results.map(({ ratio }) => ratio)),
      };
    }),
  );
}

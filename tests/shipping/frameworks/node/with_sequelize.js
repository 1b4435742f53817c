// SPDX-License-Identifier: GPL-2.0-only
const { DataTypes, Op, Sequelize } = require("sequelize");

const [phase, port] = process.argv.slice(2);
const db = new Sequelize(`mysql://app:app@127.0.0.1:${port}/app`, { logging: false });
const schema = db.getQueryInterface();
const at = new Date("2020-02-29T23:59:59.654Z");
const Item = db.define(
  "item",
  {
    code: { type: DataTypes.STRING(20), allowNull: false, defaultValue: "it's" },
    doc: DataTypes.JSON,
    at: DataTypes.DATE(6),
    price: { type: DataTypes.DECIMAL(8, 2), defaultValue: "1.50" },
    sold: { type: DataTypes.BOOLEAN, defaultValue: false },
  },
  { timestamps: false, charset: "utf8" },
);

async function step(name, action) {
  try {
    console.log(`${name}: ${JSON.stringify(await action())}`);
  } catch (error) {
    console.log(`${name}: FAILED ${error.message}`);
  }
}

const ids = async (where, order = ["id"]) => (await Item.findAll({ where, order })).map((i) => i.id);
const select = (sql, bind) => db.query(sql, { type: "SELECT", bind });

async function create() {
  await db.sync();
  await db.query("ALTER TABLE items ADD n INT AS (doc->'$.n'), ADD KEY (n)");
  await Item.create({ at, doc: { name: "café", url: "a/b", n: 10, ok: true, tags: ["x"] } });
  await Item.create({ at, doc: { name: "Tea", n: 9, ok: false } });
}

// Sequelize has no comparison of its own, so its model is set against its description.
async function changedColumns() {
  const found = await schema.describeTable("items");
  const plain = (type) => String(type).replace(/^INT(EGER|\(11\))$/, "INT");
  return Object.values(Item.getAttributes())
    .filter(({ field, type }) => plain(found[field].type) !== plain(type))
    .map(({ field }) => field);
}

async function use() {
  await step("migrations", changedColumns);
  await step("server", async () => (await db.databaseVersion()).split(".", 2));
  await step("columns", () => schema.describeTable("items"));
  await step("read", () => Item.findAll({ order: ["id"] }));
  await step("change and save", async () => {
    const item = await Item.findByPk(2);
    await item.update({ doc: { ...item.doc, seen: 1 } });
    return item.reload();
  });
  await step("insert", async () => (await Item.create({ at, doc: { n: 100, a: "é" } })).reload());
  await step("key equals", () => ids({ doc: { name: "café" } }));
  await step("key is true", () => ids({ "doc.ok": true }));
  await step("key is greater", () => ids({ "doc.n": { [Op.gt]: 9 } }));
  await step("order by key", () => ids({}, [db.literal("doc->'$.n'")]));
  await step("upsert", async () => (await Item.upsert({ id: 3, at, doc: { b: 1, a: 2 } }))[1]);
  await step("expressions", () => select("SELECT doc->'$.tags' t, JSON_OBJECT('n', n) o FROM items"));
  await step("prepared", () => select("SELECT doc, at, n FROM items WHERE doc->'$.n' = $1", [10]));
  await step("aggregates", () => select("SELECT COUNT(*) c, SUM(price) s, MAX(at) m FROM items"));
  await step("alter", () => db.sync({ alter: { drop: false } }).then(changedColumns));
}

({ create, use })[phase]().finally(() => db.close());

-- SPDX-License-Identifier: GPL-2.0-only
-- One event is one visit to the shop of schema.sql.

local CUSTOMERS, PRODUCTS, PURCHASES, SHELVES = 20000, 50000, 40000, 2000

-- A statement's parameters all get one random number, up to `keys`. `times` is for each visit.
local BROWSING = {
  {"SELECT title, price FROM product WHERE id = ?", keys = PRODUCTS, times = 5},
  {"SELECT name, balance FROM customer WHERE id = ?", keys = CUSTOMERS, times = 2},
  {"SELECT id FROM customer WHERE email = CONCAT('c', ?, '@example.com')", keys = CUSTOMERS},
  {"SELECT id, title FROM product WHERE id >= ? AND id < ? + 60", keys = PRODUCTS},
  {"SELECT title FROM product WHERE id > ? AND id <= ? + 50 ORDER BY title", keys = PRODUCTS},
  {"SELECT title FROM product WHERE shelf = ? ORDER BY price DESC LIMIT 10", keys = SHELVES},
  {"SELECT DISTINCT code FROM product WHERE id BETWEEN ? AND ? + 40 ORDER BY 1", keys = PRODUCTS},
  {"SELECT SUM(amount), MAX(product) FROM line WHERE purchase BETWEEN ? AND ? + 25", keys = PURCHASES},
  {"SELECT stock FROM product WHERE id IN (?, ? + 70, ? + 900, ? + 4000)", keys = PRODUCTS},
  {"SELECT placed, state, note FROM purchase WHERE customer = ? ORDER BY placed DESC", keys = CUSTOMERS},
  {[[SELECT p.id, SUM(l.amount * t.price) FROM purchase p JOIN line l ON l.purchase = p.id
     LEFT JOIN product t ON t.id = l.product WHERE p.customer = ? GROUP BY p.id]], keys = CUSTOMERS},
  {[[SELECT JSON_VALUE(profile, '$.tier') FROM customer c WHERE id = ?
     AND EXISTS (SELECT 1 FROM purchase WHERE customer = c.id AND state = 'paid')]], keys = CUSTOMERS},
}
local BUYING = {
  {"SELECT stock FROM product WHERE id = ? FOR UPDATE", keys = PRODUCTS},
  {"UPDATE product SET stock = stock - 1, shelf = (shelf + 1) % 2000 WHERE id = ?", keys = PRODUCTS},
  {"INSERT INTO purchase (customer, placed, state) VALUES (?, NOW(), 'open')", keys = CUSTOMERS},
  {"INSERT INTO line VALUES (LAST_INSERT_ID(), 0, ?, 1), (LAST_INSERT_ID(), 1, ?, 2)", keys = PRODUCTS},
  {"CALL pay(?, 9.99)", keys = CUSTOMERS},
}
local IDLING = {
  {"UPDATE basket SET token = SHA1(token) WHERE id = ?", keys = CUSTOMERS},
  {"DELETE FROM basket WHERE id = ?", keys = CUSTOMERS},
  {"INSERT INTO basket VALUES (?, ?, '') ON DUPLICATE KEY UPDATE product = product + 1", keys = CUSTOMERS},
}

local driver, connection, begin, commit, rollback

local function connect()
  connection = driver:connect()
  begin, commit = connection:prepare("BEGIN"), connection:prepare("COMMIT")
  rollback = connection:prepare("ROLLBACK")
  for _, steps in ipairs {BROWSING, BUYING, IDLING} do
    for _, step in ipairs(steps) do
      step.statement, step.parameters = connection:prepare(step[1]), {}
      for _ in step[1]:gmatch("?") do
        table.insert(step.parameters, step.statement:bind_create(sysbench.sql.type.INT))
      end
      step.statement:bind_param(unpack(step.parameters))
    end
  end
end

local function take(steps)
  for _, step in ipairs(steps) do
    for _ = 1, step.times or 1 do
      local key = sysbench.rand.uniform(1, step.keys)
      for _, parameter in ipairs(step.parameters) do parameter:set(key) end
      step.statement:execute()
    end
  end
end

local function one_in(count)
  return sysbench.rand.uniform(1, count) == 1
end

function thread_init()
  driver = sysbench.sql.driver()
  connect()
end

function event()
  local in_transaction = one_in(2)
  if in_transaction then begin:execute() end
  take(BROWSING)
  if in_transaction then
    if one_in(2) then take(BUYING) end
    if one_in(30) then rollback:execute() else commit:execute() end
  end
  if one_in(2) then take(IDLING) end
  if one_in(50) then
    local guest = driver:connect()
    guest:query("SET NAMES utf8mb4")
    guest:disconnect()
  end
end

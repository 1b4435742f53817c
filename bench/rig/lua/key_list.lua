-- SPDX-License-Identifier: GPL-2.0-only
-- Reads or updates the rows of a list of primary keys, in sysbench's usual table.

sysbench.cmdline.options = {
  table_size = {"Rows in the table", 10000},
  keys = {"Keys in the list", 100},
  hot = {"Use the same keys every time", false},
  update = {"Update the rows instead of reading them", false},
}

local connection, statement, value
local keys = {}

function thread_init()
  local options = sysbench.opt
  local verb = options.update and "UPDATE sbtest1 SET c = ?" or "SELECT c FROM sbtest1"
  connection = sysbench.sql.driver():connect()
  statement = connection:prepare(verb .. " WHERE id IN (?" .. (", ?"):rep(options.keys - 1) .. ")")
  for i = 1, options.keys do
    keys[i] = statement:bind_create(sysbench.sql.type.INT)
    keys[i]:set(math.ceil(i * options.table_size / options.keys))
  end
  if options.update then
    value = statement:bind_create(sysbench.sql.type.CHAR, 120)
    statement:bind_param(value, unpack(keys))
  else
    statement:bind_param(unpack(keys))
  end
end

function event()
  if value then value:set_rand_str(("#"):rep(119)) end
  if not sysbench.opt.hot then
    for _, key in ipairs(keys) do key:set(sysbench.rand.default(1, sysbench.opt.table_size)) end
  end
  statement:execute()
end

function thread_done()
  statement:close()
  connection:disconnect()
end

-- SPDX-License-Identifier: GPL-2.0-only
-- Updates one small column of a wide row. Each client has rows of its own.

sysbench.cmdline.options = {
  table_name = {"The table", ""},
  table_size = {"Rows in it", 0},
}

local connection, statement, key

function thread_init()
  connection = sysbench.sql.driver():connect()
  statement = connection:prepare("UPDATE " .. sysbench.opt.table_name .. " SET n = n + 1 WHERE id = ?")
  key = statement:bind_create(sysbench.sql.type.INT)
  statement:bind_param(key)
end

function event()
  local share = math.floor(sysbench.opt.table_size / sysbench.opt.threads)
  key:set(sysbench.tid * share + sysbench.rand.uniform(1, share))
  statement:execute()
end

function thread_done()
  statement:close()
  connection:disconnect()
end

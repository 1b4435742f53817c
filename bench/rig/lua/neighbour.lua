-- SPDX-License-Identifier: GPL-2.0-only
-- Updates one cached row, or reads single rows that are never cached.

sysbench.cmdline.options = {
  pages = {"Read from so many pages in turn, instead of updating", 0},
  done = {"Go on after so many reads", 0},
}

-- A prime visits all pages, in an order that starts no read-ahead.
local STRIDE = 1543
local ROWS_A_PAGE = 10

local connection, statement, key, page

function thread_init()
  connection = sysbench.sql.driver():connect()
  if sysbench.opt.pages == 0 then
    statement = connection:prepare("UPDATE hot SET n = n + 1 WHERE id = 1")
    return
  end
  statement = connection:prepare("SELECT LENGTH(pad) FROM cold WHERE id = ?")
  key = statement:bind_create(sysbench.sql.type.INT)
  statement:bind_param(key)
  page = sysbench.opt.done * STRIDE
end

function event()
  if key then
    page = (page + STRIDE) % sysbench.opt.pages
    key:set(ROWS_A_PAGE * page + 3)
  end
  statement:execute()
end

function thread_done()
  statement:close()
  connection:disconnect()
end

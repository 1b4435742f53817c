-- SPDX-License-Identifier: GPL-2.0-only
-- What oltp_point_select does, through HandlerSocket's unix socket.

ffi.cdef [[
  struct unix_address { unsigned short family; char path[108]; };
  int socket(int, int, int);
  int connect(int, const struct unix_address *, unsigned);
  long read(int, void *, size_t);
  long write(int, const void *, size_t);
]]
local AF_UNIX, SOCK_STREAM, LINE_BYTES = 1, 1, 4096

sysbench.cmdline.options = {
  table_size = {"Rows in the table", 10000},
  handlersocket = {"The socket's path", ""},
  secret = {"Its secret", ""},
}

local socket
local buffer = ffi.new("char[?]", LINE_BYTES)

local function ask(request)
  assert(ffi.C.write(socket, request, #request) == #request, "cannot send")
  local answer = ""
  repeat
    local length = ffi.C.read(socket, buffer, LINE_BYTES)
    assert(length > 0, "no answer")
    answer = answer .. ffi.string(buffer, length)
  until answer:sub(-1) == "\n"
  return answer
end

function thread_init()
  socket = ffi.C.socket(AF_UNIX, SOCK_STREAM, 0)
  local address = ffi.new("struct unix_address", AF_UNIX, sysbench.opt.handlersocket)
  assert(ffi.C.connect(socket, address, ffi.sizeof(address)) == 0, "cannot connect")
  assert(ask("A\t1\t" .. sysbench.opt.secret .. "\n") == "0\t1\n", "wrong secret")
  assert(ask("P\t0\ttest\tsbtest1\tPRIMARY\tc\n") == "0\t1\n", "cannot open the table")
end

function event()
  local key = sysbench.rand.default(1, sysbench.opt.table_size)
  assert(ask("0\t=\t1\t" .. key .. "\n"):sub(1, 4) == "0\t1\t", "no such row")
end

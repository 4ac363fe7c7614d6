-- Uses hc lsp through Neovim's own client, from 0.7 on. TestLSPInNeovim makes the files.
local function main()
  local exit_status
  local config = {
    name = "hc", cmd = { "hc", "lsp" }, root_dir = vim.fn.getcwd(),
    on_exit = function(status) exit_status = status end,
  }
  local id = vim.lsp.start and vim.lsp.start(config, { attach = false }) or vim.lsp.start_client(config)

  local function open(name)
    vim.cmd("edit " .. name)
    vim.bo.filetype = "python"
    vim.lsp.buf_attach_client(0, id)
    return vim.api.nvim_get_current_buf()
  end

  -- Waits until the underlined texts of a buffer are these.
  local function expect(buffer, want)
    local got
    assert(vim.wait(60000, function()
      got = {}
      for _, d in ipairs(vim.diagnostic.get(buffer)) do
        local line = vim.api.nvim_buf_get_lines(buffer, d.lnum, d.lnum + 1, false)[1] or ""
        table.insert(got, d.code .. " " .. line:sub(d.col + 1, d.end_col))
      end
      return vim.deep_equal(got, want)
    end, 10), "got " .. vim.inspect(got) .. ", want " .. vim.inspect(want))
  end

  local function encoding() return vim.lsp.get_client_by_id(id).offset_encoding end

  local function ask(method, word, make_params)
    vim.fn.cursor(1, 1)
    assert(vim.fn.search(word) > 0)
    local params = make_params(0, encoding())
    params.context = { diagnostics = {} }
    return vim.lsp.buf_request_sync(0, method, params, 60000)[id].result
  end

  local function fix(word, title)
    local action = ask("textDocument/codeAction", word, vim.lsp.util.make_range_params)[1]
    assert(action.title == title, action.title)
    vim.lsp.util.apply_workspace_edit(action.edit, encoding())
  end

  local app = open("app.py")
  expect(app, { "invented_api totl", "undefined_symbol os" })
  local hover = ask("textDocument/hover", "load", vim.lsp.util.make_position_params).contents.value
  assert(hover:find("resolved to cart.load, at cart.py:3", 1, true) and not hover:find("totl"), hover)
  fix("totl", "Add `await`")
  fix("totl", "Change to `total`")
  fix("os.sep", "Add `import os`")
  expect(app, {})
  vim.cmd("write")

  -- An edit that is never saved breaks a file, and undoing it mends that.
  local shop, cart = open("shop.py"), open("cart.py")
  vim.cmd("%s/total/sum/")
  expect(shop, { "invented_api total" })
  vim.cmd("undo")
  expect(shop, {})
  expect(cart, {})

  local client = vim.lsp.get_client_by_id(id)
  if vim.fn.has("nvim-0.11") == 1 then client:stop() else client.stop() end
  assert(vim.wait(60000, function() return exit_status ~= nil end, 10) and exit_status == 0, "hc did not exit cleanly")
end

local ok, err = xpcall(main, debug.traceback)
io.stdout:write(ok and "all passed\n" or err .. "\n")
vim.cmd(ok and "qall!" or "cquit")

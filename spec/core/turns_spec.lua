local support = require("spec.support")

describe("loads of equal priority", function()
  local rm, log

  local LONG = {
    yields = function(ctx)
      ctx:yield()
    end,
    reads = function(ctx)
      ctx:read("small.json")
    end,
    gets = function(ctx, round)
      ctx:get("json", "small.json", { round = round })
    end,
  }

  before_each(function()
    local files = { ["small.json"] = "[1]", ["large.json"] = "[" .. ("1,"):rep(50000) .. "1]" }
    rm, log = support.manager(files, { frame_time = 0 }), {}
    rm:register("long", {
      load = function(ctx, name, params)
        for round = 1, params.rounds or 500 do
          log[#log + 1] = params.id
          LONG[name](ctx, round)
        end
        return true
      end,
    })
  end)

  local function updates_for(handle)
    local count = 0
    while handle.state == "loading" do
      rm:update()
      count = count + 1
    end
    assert.equal("loaded", handle.state)
    return count
  end

  for name, most in pairs { yields = 5, reads = 40, gets = 70 } do
    it("let a short one pass one that " .. name .. " on and on", function()
      local long = rm:request("long", name)
      assert.is_true(updates_for(rm:request("small.json")) <= most)
      assert.equal("loading", long.state)
      assert.is_true(updates_for(long) > 200)
    end)
  end

  it("let it pass a large document, and a dependency that is long", function()
    rm:register("level", {
      load = function(ctx)
        return ctx:get("long", "yields")
      end,
    })
    local large, level = rm:request("large.json"), rm:request("level", "any")
    assert.is_true(updates_for(rm:request("small.json")) <= 15)
    assert.same({ "loading", "loading" }, { large.state, level.state })
  end)

  it("take turns once they have shown that they are long", function()
    local group = rm:group()
    for _, id in ipairs { "a", "b", "c" } do
      group:request("long", "yields", { id = id, rounds = 4 })
    end
    while group:progress() < 1 do
      rm:update()
    end
    assert.equal("aabbccabcabc", table.concat(log))
  end)

  it("do not starve a long one", function()
    local long, crowd, count = rm:request("long", "yields", { rounds = 5 }), rm:group(), 0
    while long.state == "loading" and count < 1000 do
      count = count + 1
      crowd:request("small.json", { count = count })
      rm:update()
    end
    assert.equal("loaded", long.state)
  end)

  it("give no turn to one of a lower priority", function()
    local long = rm:request("long", "yields", { rounds = 50 }, { priority = 1 })
    local small = rm:request("small.json")
    updates_for(long)
    assert.equal("loading", small.state)
  end)
end)

-- The public interface, as "name(kinds of arguments) kind of result" for each kind of object. A `?`
-- marks an argument that may be left out. values.lua makes the kinds, or they are earlier results.
-- `rm:fetch` is left out, so that no value is ever taken for an address.
local HANDLE = [[
  release(when?) retain()handle load()handle request(request?) wait()handle reload()
  dependencies()handle ]]

local PLAYER = [[
  play(action,direction?) face(direction) set_hp(number) reset() update(number) on(event,hook)undo
  seek(size) set_speed(number) release(when?) ]]

local METHODS = {
  manager = [[
    get(name)handle get(name)handle get(type,name,params?)handle create(type,name,params?)handle
    request(name)handle request(type,name,params?,request?)handle image(picture,blank?)handle
    imageset(picture,size,size)handle sprite(figure,params?)handle get(tiled)handle
    put(type,name,any)handle update() update() wait(number?) collect() unload(handle)
    destroy(handle) group(word?)group mount(source,mounting?) unmount(source) read(name)
    exists(name) list(glob) which(name) define(word,id) register(type,definition)undo
    register_tag(tag,hook)undo configure(settings) stats() resources() why(handle) why(name)
    on(event,hook)undo patch(name,hook)undo load_mod(source,modding?)mod mods()mod
    load_mods(source,modding?)mod find_mods(source) set_mods(sources,modding?)mod explain(name)
    conflicts() patch(glob,hook,patching)undo ]],
  handle = HANDLE,
  image = [[
    size() pixel(size,size) pixels() pixels(size,size,size,size) pointer() save(output)
    set_pixel(size,size,size,size,size,size?) paste(image,size,size)
    paste(image,size,size,size,size,size,size) ]],
  imageset = "frame(size)frame",
  sprite = [[
    actions(number?) directions(action,number?) steps(action,direction?,number?)frame hp_levels()
    animator(seeding?)animator animator()animator ]],
  map = "layer(word)layer tile(size,number?)frame",
  layer = "get(size,size)",
  animator = PLAYER .. "frame()frame",
  compound = PLAYER .. "set(word,sprite?) set(word,sprite) order(words) frames()frame",
  group = [[
    get(name)handle request(type,name,params?,request?)handle add(glob,adding?) progress() errors()
    wait() unload() release(when?) ]],
  mod = "unload()",
  voice = "stop() pause() resume() set_volume(number) set_pitch(number)",
  font = "getWidth(word) getHeight()",
  context = [[
    read(name) text(name) json(name) xml(name)node decode(format,word,number?) get(name)handle
    request(type,name,params?)handle try(name)handle resolve(name,name?) exists(name) limit(word)
    next()handle warn(word,node?) yield() size(number) image(size,size,rgba)product
    sprite()builder list(glob) link(name)handle link(type,name,params?)handle work(echo,any,any?)
    decode(container,contents)handle ]],
  builder = [[
    image(picture)handle imageset(word,picture,size,size,cutting?) event(word,any)
    animation(action,direction,steps,number?) columns(word) shift(number,number)
    build()product ]],
}

local FUNCTIONS = {
  resman = "compound()compound",
  gfx = [[
    draw(drawable,number,number,number?,number?,number?) draw_map(map,number,number,number?)
    draw_layer(map,layer,number,number,number?,size?,size?) clear(number,number,number)
    text(font,word,number,number,number?,number?,number?) play(sound,playing?)voice present()
    draw(drawable,number,number,number,number,number,number,number,number,number) quad(drawable)
    poll() ]],
}

local calls = {}

local function add(owner, signatures, is_method)
  for name, arguments, result in signatures:gmatch("([%w_]+)%((.-)%)(%a*)") do
    local call = { owner = owner, name = name, is_method = is_method, result = result }
    for kind, optional in arguments:gmatch("(%a+)(%??)") do
      call[#call + 1] = { kind = kind, is_optional = optional ~= "" }
    end
    calls[owner] = calls[owner] or {}
    table.insert(calls[owner], call)
  end
end

for owner, signatures in pairs(METHODS) do
  add(owner, signatures, true)
end
for owner, signatures in pairs(FUNCTIONS) do
  add(owner, signatures, false)
end

return calls

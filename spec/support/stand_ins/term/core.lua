-- What busted uses of lua-term's C module, for platforms where that is not installed.
return {
  isatty = function()
    return false
  end,
}

-- Renders what a function returns, in the same way for both interpreters.

local function render(value)
  if type(value) == "string" then
    local function escape(c) return string.format("\\%03d", string.byte(c)) end
    return '"' .. string.gsub(value, "[%c\\\128-\255]", escape) .. '"'
  elseif value ~= value then
    return "nan" -- its sign depends on the processor
  elseif type(value) == "table" then
    local items, fields, count = {}, {}, 0
    while rawget(value, count + 1) ~= nil do
      count = count + 1
      items[count] = render(rawget(value, count))
    end
    for key, item in pairs(value) do
      if type(key) ~= "number" or not items[key] then
        fields[#fields + 1] = "[" .. render(key) .. "]=" .. render(item)
      end
    end
    table.sort(fields)
    for _, field in ipairs(fields) do items[#items + 1] = field end
    return "{" .. table.concat(items, ",") .. "}"
  elseif type(value) == "function" or type(value) == "thread" then
    return type(value)
  end
  return tostring(value)
end

local function outcome(ok, ...)
  if not ok then return "error" end
  local words = {}
  for i = 1, select("#", ...) do words[i] = render((select(i, ...))) end
  return #words == 0 and "nothing" or table.concat(words, " ")
end

function show(f) return outcome(pcall(f)) end

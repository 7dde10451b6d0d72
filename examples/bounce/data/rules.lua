-- The rules keep all their state in properties, so a reset or a save game covers it.
local mostShots = 12

local function fire(cannon)
	level.spawn("crate", {template = cannon.ammo, pos = cannon.pos, velocity = cannon.aim, size = 0.7}, level.parent(cannon))
	local shots = {}
	for _, crate in ipairs(level.list("crate")) do
		if crate.name == "" then
			table.insert(shots, crate)
		end
	end
	if #shots > mostShots then
		level.remove(shots[1])
	end
end

function tick(seconds)
	for _, cannon in ipairs(level.list("cannon")) do
		cannon.wait = cannon.wait - seconds
		if cannon.wait <= 0 then
			cannon.wait = cannon.interval
			fire(cannon)
		end
	end
end

function hit(crate, speed)
	if not level.exists(crate) then
		return -- an earlier hit of this frame broke it
	end
	crate.health = crate.health - speed
	if crate.health <= 0 then
		level.remove(crate)
		local arena = level.root()
		arena.score = arena.score + 1
	end
end

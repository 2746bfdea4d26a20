--!strict
-- Player data for Roblox games. `docs/player-data.md` in the Mohs repository is its manual.
local Client = require("@self/client")
local players = require("@self/players")
local profile = require("@self/profile")
local store = require("@self/store")

export type Profile = profile.Profile
export type Store = store.Store
export type Players = players.Players
export type Client = Client.Client

return table.freeze({
	Profile = table.freeze({ store = store.new }),
	players = players.new,
	Client = Client,
})

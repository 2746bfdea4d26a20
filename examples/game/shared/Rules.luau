--!strict
return {
	coinValue = 10,
	prices = { Sword = 15 } :: { [string]: number },
	breakSeconds = 5,
	roundSeconds = 60,
}

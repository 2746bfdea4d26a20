local T, support = require("@mohs"), require("./support")
local describe, it, expect = T.describe, T.it, T.expect

local Encoding = game:GetService("EncodingService")
local ZSTD = Enum.CompressionAlgorithm.Zstd

local function noise(random, size, variety)
	local bytes = buffer.create(size)
	for offset = 0, size - 1 do
		buffer.writeu8(bytes, offset, random:NextInteger(0, variety))
	end
	return bytes
end

local function hex(bytes)
	return (string.gsub(bytes, ".", function(byte)
		return string.format("%02x", string.byte(byte))
	end))
end

describe("Base64", function()
	it("gives the vectors of RFC 4648", function()
		for length, text in { "", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy" } do
			local bytes = buffer.fromstring(string.sub("foobar", 1, length - 1))
			expect(buffer.tostring(Encoding:Base64Encode(bytes))).toBe(text)
			expect(Encoding:Base64Decode(buffer.fromstring(text))).toEqual(bytes)
		end
	end)

	it("gives back any bytes", function()
		local random = Random.new(1)
		for size = 0, 100 do
			local bytes = noise(random, size, 255)
			expect(Encoding:Base64Decode(Encoding:Base64Encode(bytes))).toEqual(bytes)
		end
	end)

	it("refuses what is not Base64, or is no buffer", function()
		for _, text in { "Z", "Zg=", "Z===", "====", "Zg==Zg==", "Zm9!", "Zm-_", "Zm9\255" } do
			support.expectError("not valid Base64", Encoding.Base64Decode, Encoding, buffer.fromstring(text))
		end
		support.expectError("buffer expected", Encoding.Base64Encode, Encoding, "text")
	end)
end)

describe("Zstd", function()
	it("gives back what it compressed, at every level", function()
		local random = Random.new(2)
		for level = -7, 22 do
			local bytes = noise(random, (level + 7) * 300, 3)
			local compressed = Encoding:CompressBuffer(bytes, ZSTD, level)
			expect(Encoding:GetDecompressedBufferSize(compressed, ZSTD)).toBe(buffer.len(bytes))
			expect(Encoding:DecompressBuffer(compressed, ZSTD)).toEqual(bytes)
		end
		expect(buffer.len(Encoding:CompressBuffer(buffer.create(1e6), ZSTD))).toBeLessThan(100)
	end)

	it("refuses other levels", function()
		for _, level in { -8, 23, 0 / 0 } do
			support.expectError("from -7 to 22", Encoding.CompressBuffer, Encoding, buffer.create(1), ZSTD, level)
		end
	end)

	it("refuses data that is damaged, has no size, or claims more than 1 GB", function()
		local magic = "\40\181\47\253"
		for _, text in { "", "plain text", magic .. "\0\0\17\0\0hi", magic .. "\160\1\0\0\64\17\0\0hi" } do
			expect(Encoding:GetDecompressedBufferSize(buffer.fromstring(text), ZSTD)).toBeNil()
			support.expectError("at most 1 GB", Encoding.DecompressBuffer, Encoding, buffer.fromstring(text), ZSTD)
		end
		local cut = buffer.fromstring(magic .. "\32\2\17\0\0h")
		support.expectError("cannot decompress", Encoding.DecompressBuffer, Encoding, cut, ZSTD)
	end)

	it("is read by JSONDecode", function()
		local json = '[{"m":null,"t":"buffer","zbase64":"KLUv/SACEQAAaGk="}]'
		expect(game:GetService("HttpService"):JSONDecode(json)).toEqual({ buffer.fromstring("hi") })
	end)
end)

-- tests/e2e/test_encoding.py compares the other four with Python's.
it("BLAKE3 gives its authors' vectors", function()
	for size, digest in
		{
			[0] = "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262",
			[1] = "2d3adedff11b61f14c886e35afa036736dcd87a74d27b5c1510225d0f592e213",
			[1025] = "d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444",
		}
	do
		local bytes = buffer.create(size)
		for offset = 0, size - 1 do
			buffer.writeu8(bytes, offset, offset % 251)
		end
		expect(hex(buffer.tostring(Encoding:ComputeBufferHash(bytes, Enum.HashAlgorithm.Blake3)))).toBe(digest)
		expect(hex(Encoding:ComputeStringHash(buffer.tostring(bytes), Enum.HashAlgorithm.Blake3))).toBe(digest)
	end
end)

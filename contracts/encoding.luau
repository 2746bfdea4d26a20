local expect = require("@mohs").expect

return function(documented, assumed)
	documented("Base64 goes both ways, and other data is an error", function(world)
		local service = world.services:GetService("EncodingService")
		expect(service:Base64Encode(buffer.fromstring("foob"))).toEqual(buffer.fromstring("Zm9vYg=="))
		expect(service:Base64Decode(buffer.fromstring("Zm9vYg=="))).toEqual(buffer.fromstring("foob"))
		expect((pcall(service.Base64Decode, service, buffer.fromstring("!!!!")))).toBe(false)
	end)

	documented("each hash gives its standard digest, as raw bytes", function(world)
		local service, algorithms = world.services:GetService("EncodingService"), world.services.Enum.HashAlgorithm
		for name, hex in
			{
				Blake2b = "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319",
				Blake3 = "6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85",
				Md5 = "900150983cd24fb0d6963f7d28e17f72",
				Sha1 = "a9993e364706816aba3e25717850c26c9cd0d89d",
				Sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
			}
		do
			local digest = string.gsub(hex, "..", function(pair)
				return string.char(tonumber(pair, 16))
			end)
			expect(service:ComputeStringHash("abc", algorithms[name])).toBe(digest)
			expect(buffer.tostring(service:ComputeBufferHash(buffer.fromstring("abc"), algorithms[name]))).toBe(digest)
		end
	end)

	documented("compressed data knows its size, and other data has none", function(world)
		local service, zstd =
			world.services:GetService("EncodingService"), world.services.Enum.CompressionAlgorithm.Zstd
		local bytes = buffer.fromstring(string.rep("abc", 1000))
		local compressed = service:CompressBuffer(bytes, zstd)
		expect(service:GetDecompressedBufferSize(compressed, zstd)).toBe(3000)
		expect(service:DecompressBuffer(compressed, zstd)).toEqual(bytes)
		expect(service:GetDecompressedBufferSize(bytes, zstd)).toBeNil()
		expect((pcall(service.DecompressBuffer, service, bytes, zstd))).toBe(false)
	end)

	assumed("a compression level outside -7 to 22 is an error", function(world)
		local service, zstd =
			world.services:GetService("EncodingService"), world.services.Enum.CompressionAlgorithm.Zstd
		expect((pcall(service.CompressBuffer, service, buffer.create(1), zstd, 23))).toBe(false)
	end)

	assumed("a compressed buffer in JSON is Zstandard in Base64", function(world)
		local json = '[{"m":null,"t":"buffer","zbase64":"KLUv/SACEQAAaGk="}]'
		expect(world.services:GetService("HttpService"):JSONDecode(json)).toEqual({ buffer.fromstring("hi") })
	end)
end

"""EncodingService against Python's hashes and Base64."""

import base64
import hashlib
import random

HASHES = {
    "Blake2b": lambda data: hashlib.blake2b(data, digest_size=32),
    "Md5": hashlib.md5,
    "Sha1": hashlib.sha1,
    "Sha256": hashlib.sha256,
}


def literal(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def test_agrees_with_python(project):
    lines = ['$HEAD local service = game:GetService("EncodingService")']
    # Around the ends of each hash's blocks and padding.
    sizes = [0, 1, 2, 55, 56, 63, 64, 65, 127, 128, 129, 256, 5000]
    for size in sizes:
        data = random.Random(size).randbytes(size)
        lines.append(f'it("{size}", function() local data = {literal(data)}')
        lines.append("local text = buffer.tostring(service:Base64Encode(buffer.fromstring(data)))")
        lines.append(f"expect(text).toBe({literal(base64.b64encode(data))})")
        for name, digest in HASHES.items():
            wanted = literal(digest(data).digest())
            lines.append(f"expect(service:ComputeStringHash(data, Enum.HashAlgorithm.{name})).toBe({wanted})")
        lines.append("end)")
    project.write("a.spec.luau", "\n".join(lines))
    assert project.events("--simulate")[-1]["passed"] == len(sizes)

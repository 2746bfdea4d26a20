# What Mohs changes in Luau. Each has a test in tests/unit/luau_internals_test.cpp or machine_code_test.cpp.

# Only the low half of an address is the same in every run of a seed (vm/arena.h), so `tostring` shows no more.
patch_luau(VM/src/laux.cpp "lua_encodepointer\\(L, uintptr_t\\(ptr\\)\\)" "uintptr_t(ptr) & 0xFFFFFFFF")

# A table can be watched: it is writable, and its first write is reported (vm/environments.h).
foreach(file lapi ltablib lvmutils)
    patch_luau(VM/src/${file}.cpp
        "if \\(([a-z()]+)->readonly\\)[^\n]*\n +luaG_readonlyerror\\(L\\)"
        "if (\\1->readonly)\nmohs::hooks::beforeGuardedWrite(L, \\1)")
endforeach()
patch_luau(VM/src/ltable.cpp "return t->readonly != 0 \\? 1 : 0" "return t->readonly & 1")

# A thread keeps alive the realm that its thread data names (vm/heap.h).
patch_luau(VM/src/lgc.cpp "markobject\\(g, l->gt\\);" "markobject(g, l->gt); mohs::hooks::markThreadData(l);")

# These loops can take hours on input that fits in memory, so a timeout must be able to end them.
patch_luau(VM/src/lstrlib.cpp "lmemfind\\(const char" "lmemfind(lua_State* L, const char")
patch_luau(VM/src/lstrlib.cpp "lmemfind\\(s \\+" "lmemfind(L, s +")
patch_luau(VM/src/lstrlib.cpp "memcmp\\((init|iter), " "mohs::hooks::safepoint(L) && memcmp(\\1, ")
patch_luau(VM/src/ltablib.cpp "int res = pred\\(L, " "int res = mohs::hooks::safepoint(L) && pred(L, ")

# Machine code must give the interpreter's bits. A fused multiply-add rounds once where the interpreter rounds twice.
patch_luau(CodeGen/src/IrTranslateBuiltins.cpp
    "build.inst\\(IrCmd::MULADD_(NUM|VEC), ([^;]*), (t|tvec), a\\)"
    "build.inst(IrCmd::ADD_\\1, a, build.inst(IrCmd::MUL_\\1, \\2, \\3))")
# The interpreter divides a vector's parts in double precision before it rounds them down.
patch_luau(CodeGen/src/IrTranslation.cpp "tm == TM_DIV \\|\\| tm == TM_IDIV\\)\\)" "tm == TM_DIV))")
# When `clamp` has bad bounds it jumps to a call, whose arguments the optimizer has dropped. A guard keeps them.
set(jump "build.cond\\(IrCondition::NotLessEqual\\), fallback, (block[123]?)\\);")
set(guard "build.cond(IrCondition::LessEqual), fallback); build.inst(IrCmd::JUMP, \\3);")
patch_luau(CodeGen/src/IrTranslateBuiltins.cpp "JUMP_CMP_NUM, (.?min), (.?max), ${jump}" "CHECK_CMP_NUM, \\1, \\2, ${guard}")
patch_luau(CodeGen/src/IrTranslateBuiltins.cpp "JUMP_CMP_FLOAT, (.min), (.max), ${jump}"
    "CHECK_CMP_NUM, build.inst(IrCmd::FLOAT_TO_NUM, \\1), build.inst(IrCmd::FLOAT_TO_NUM, \\2), ${guard}")
# The processor's dot product adds a fourth part of zero, which turns -0 into 0.
patch_luau(CodeGen/src/IrTranslateBuiltins.cpp "return translateBuiltinVectorDot\\([^;]*;" "return {BuiltinImplType::None, -1};")
# The interpreter does not read an unsigned result of 2^31 or more as a negative number.
patch_luau(CodeGen/src/OptimizeConstProp.cpp "(foldConstants\\)\n +if \\()(src && src->cmd == IrCmd::UINT_TO_NUM)" "\\1false && \\2")

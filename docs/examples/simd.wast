(module
  (func (export "average") (param v128 v128) (result v128)
    (i16x8.avgr_u (local.get 0) (local.get 1))))
(assert_return
  (invoke "average" (v128.const i16x8 0 1 2 3 4 5 6 65535) (v128.const i16x8 1 1 1 1 1 1 1 65535))
  (v128.const i16x8 1 1 2 2 3 3 4 65535))

// Each expectation is worked out from the StableHLO specification (model-labelled).

func.func @movement() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %nine = stablehlo.constant dense<9> : tensor<i8>
  %padded = stablehlo.pad %x, %nine, low = [-1, 1], high = [0, -2], interior = [0, 1] : (tensor<2x3xi8>, tensor<i8>) -> tensor<1x4xi8>
  check.expect_eq_const %padded, dense<[[9, 4, 9, 5]]> : tensor<1x4xi8>
  %corner = stablehlo.dynamic_slice %x, %nine, %nine, sizes = [1, 2] : (tensor<2x3xi8>, tensor<i8>, tensor<i8>) -> tensor<1x2xi8>
  check.expect_eq_const %corner, dense<[[5, 6]]> : tensor<1x2xi8>
  %at = stablehlo.constant dense<[7, 0]> : tensor<2xi32>
  %picked = "stablehlo.gather"(%x, %at) {slice_sizes = array<i64: 1, 1>, dimension_numbers = #stablehlo.gather<
    collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>
  } : (tensor<2x3xi8>, tensor<2xi32>) -> tensor<2xi8>
  check.expect_eq_const %picked, dense<[3, 4]> : tensor<2xi8>
  return
}

func.func @long_reduction_and_sort() {
  %x = stablehlo.iota dim = 0 : tensor<1001xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<1001xi32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %sum, dense<500500> : tensor<i32>
  %step = stablehlo.constant dense<400> : tensor<1001xi32>
  %size = stablehlo.constant dense<1001> : tensor<1001xi32>
  %spread = stablehlo.multiply %x, %step : tensor<1001xi32>
  %shuffled = stablehlo.remainder %spread, %size : tensor<1001xi32>
  %sorted = "stablehlo.sort"(%shuffled) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<1001xi32>) -> tensor<1001xi32>
  check.expect_eq %sorted, %x : tensor<1001xi32>
  return
}

func.func @solvers() {
  %a = stablehlo.constant dense<[[4.0, 2.0], [2.0, 10.0]]> : tensor<2x2xf32>
  %lower = stablehlo.cholesky %a, lower = true : tensor<2x2xf32>
  check.expect_eq_const %lower, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf32>
  %upper = "stablehlo.triangular_solve"(%lower, %a) {left_side = true, lower = true, unit_diagonal = false,
    transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_eq_const %upper, dense<[[2.0, 1.0], [0.0, 3.0]]> : tensor<2x2xf32>
  %x = stablehlo.constant dense<[1.0, 2.0, 0.0, -1.0]> : tensor<4xf32>
  %spectrum = stablehlo.fft %x, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %spectrum, dense<[(2.0, 0.0), (1.0, -3.0), (0.0, 0.0)]> : tensor<3xcomplex<f32>>
  return
}

func.func @batch_norm() {
  %x = stablehlo.constant dense<[[1.0], [5.0]]> : tensor<2x1xf32>
  %three = stablehlo.constant dense<3.0> : tensor<1xf32>
  %y, %mean, %variance = "stablehlo.batch_norm_training"(%x, %three, %three) {epsilon = 0.0 : f32, feature_index = 1}
    : (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>)
  check.expect_eq_const %y, dense<[[0.0], [6.0]]> : tensor<2x1xf32>
  check.expect_eq_const %variance, dense<4.0> : tensor<1xf32>
  return
}

func.func @quantized_ties_go_to_even() {
  %x = stablehlo.constant dense<[[0.25, 0.75], [1.5, 900.0]]> : tensor<2x2xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8<-100:100>:f32:0, {0.5, 1.0:1}>>
  %stored = stablehlo.bitcast_convert %q : (tensor<2x2x!quant.uniform<i8<-100:100>:f32:0, {0.5, 1.0:1}>>) -> tensor<2x2xi8>
  check.expect_eq_const %stored, dense<[[0, 2], [2, 100]]> : tensor<2x2xi8>
  return
}

func.func @a_fused_product_is_rounded_once() {
  %x = stablehlo.constant dense<[4097.0, 2.0]> : tensor<2xf32>
  %z = stablehlo.constant dense<[-16785408.0, 0.5]> : tensor<2xf32>
  %r = stablehlo.fma %x, %x, %z : tensor<2xf32>
  check.expect_eq_const %r, dense<[1.0, 4.5]> : tensor<2xf32>
  return
}

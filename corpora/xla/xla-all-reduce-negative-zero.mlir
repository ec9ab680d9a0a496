// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<[0xFF800000, 3.832011]> : tensor<2xf32>
// EXPECT: dense<[0xFF800000, 3.832011]> : tensor<2xf32>
// INPUT: dense<[1.812554, -0.0]> : tensor<2xf32>
// EXPECT: dense<[1.812554, -0.0]> : tensor<2xf32>
module attributes {mhlo.num_replicas = 2 : i64} {
func.func @main(%0: tensor<2xf32>) -> tensor<2xf32> {
  %1 = "stablehlo.all_reduce"(%0) ({
  ^bb0(%2: tensor<f32>, %3: tensor<f32>):
    %4 = "stablehlo.add"(%2, %3) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%4) : (tensor<f32>) -> ()
  }) {replica_groups = dense<[[1], [0]]> : tensor<2x1xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
}

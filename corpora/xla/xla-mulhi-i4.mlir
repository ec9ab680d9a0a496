// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<-7> : tensor<1xi4>, dense<-8> : tensor<1xi4>
// EXPECT: dense<3> : tensor<1xi4>
func.func @main(%0: tensor<1xi4>, %1: tensor<1xi4>) -> tensor<1xi4> {
  %2 = "chlo.mulhi"(%1, %0) : (tensor<1xi4>, tensor<1xi4>) -> tensor<1xi4>
  return %2 : tensor<1xi4>
}

// Found on tf/x86_64/xla, version 2.21.0: rejected.
// TARGET: tf/x86_64/xla
// INPUT: dense<-4.0> : tensor<1xbf16>, dense<1.0> : tensor<2xbf16>, dense<1.25> : tensor<1xbf16>, dense<-3.25> : tensor<1xbf16>
// EXPECT: dense<-3.75> : tensor<1xbf16>
func.func @main(%0: tensor<1xbf16>, %1: tensor<2xbf16>, %2: tensor<1xbf16>, %3: tensor<1xbf16>) -> tensor<1xbf16> {
  %4, %5 = "tf.Unique"(%1) : (tensor<2xbf16>) -> (tensor<1xbf16>, tensor<2xi32>)
  %6 = "tf.AddN"(%3, %2, %0, %2, %4) : (tensor<1xbf16>, tensor<1xbf16>, tensor<1xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> tensor<1xbf16>
  return %6 : tensor<1xbf16>
}

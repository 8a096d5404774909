# kubectl apply -k docker/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: cubrace
resources:
  - namespace.yaml
  - servers.yaml
  - ports.yaml
images:
  - name: cubrace-server
    # Where you pushed the image. This default is nowhere, so no stranger's image is pulled.
    newName: registry.example/cubrace-server
    newTag: 0.2.0

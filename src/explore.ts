export { ExploreError } from "@drive/explore"
